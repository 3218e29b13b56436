"""The languages that a check may name: their ISO 639 codes, and their names.

`DETECTED` lists those that CLD3 can tell apart. A model wrote the tables for this project.
"""


def _by_code(table: str) -> dict[str, str]:
    entries = (entry.partition(":") for entry in table.split())
    return {code: name.replace("_", " ") for code, _, name in entries}


DETECTED = _by_code("""
    af:Afrikaans am:Amharic ar:Arabic bg:Bulgarian bn:Bengali bs:Bosnian ca:Catalan ceb:Cebuano
    co:Corsican cs:Czech cy:Welsh da:Danish de:German el:Greek en:English eo:Esperanto es:Spanish
    et:Estonian eu:Basque fa:Persian fi:Finnish fr:French fy:Frisian ga:Irish gd:Scots_Gaelic
    gl:Galician gu:Gujarati ha:Hausa haw:Hawaiian he:Hebrew hi:Hindi hmn:Hmong hr:Croatian
    ht:Haitian_Creole hu:Hungarian hy:Armenian id:Indonesian ig:Igbo is:Icelandic it:Italian
    ja:Japanese jv:Javanese ka:Georgian kk:Kazakh km:Khmer kn:Kannada ko:Korean ku:Kurdish
    ky:Kyrgyz la:Latin lb:Luxembourgish lo:Laothian lt:Lithuanian lv:Latvian mg:Malagasy mi:Maori
    mk:Macedonian ml:Malayalam mn:Mongolian mr:Marathi ms:Malay mt:Maltese my:Burmese ne:Nepali
    nl:Dutch no:Norwegian ny:Nyanja pa:Punjabi pl:Polish ps:Pashto pt:Portuguese ro:Romanian
    ru:Russian sd:Sindhi si:Sinhalese sk:Slovak sl:Slovenian sm:Samoan sn:Shona so:Somali
    sq:Albanian sr:Serbian st:Sesotho su:Sundanese sv:Swedish sw:Swahili ta:Tamil te:Telugu
    tg:Tajik th:Thai tl:Tagalog tr:Turkish uk:Ukrainian ur:Urdu uz:Uzbek vi:Vietnamese xh:Xhosa
    yi:Yiddish yo:Yoruba zh:Chinese zu:Zulu
""")
"""The English names of the languages that the detector, CLD3, knows."""

_UNDETECTED = _by_code("""
    aa:Afar ab:Abkhazian ak:Akan as:Assamese ay:Aymara az:Azerbaijani ba:Bashkir be:Belarusian
    bh:Bihari bi:Bislama bo:Tibetan br:Breton chr:Cherokee crs:Seselwa dv:Dhivehi dz:Dzongkha
    fj:Fijian fo:Faroese gn:Guarani gv:Manx ia:Interlingua ie:Interlingue ik:Inupiak iu:Inuktitut
    kha:Khasi kl:Greenlandic ks:Kashmiri lg:Ganda lif:Limbu ln:Lingala mfe:Mauritian_Creole
    na:Nauru nr:Ndebele nso:Pedi oc:Occitan om:Oromo or:Oriya qu:Quechua rm:Rhaeto_Romance rn:Rundi
    rw:Kinyarwanda sa:Sanskrit sco:Scots sg:Sango ss:Siswant syr:Syriac ti:Tigrinya tk:Turkmen
    tn:Tswana to:Tonga ts:Tsonga tt:Tatar ug:Uighur ve:Venda vo:Volapuk war:Waray_Philippines
    wo:Wolof za:Zhuang
""")

ENGLISH_NAMES = DETECTED | _UNDETECTED
"""Stored rubrics hold these names and codes, so none may be dropped or respelled."""

# Native and Chinese names, and other codes.
_OTHER_NAMES = {
    "zh": "中文 汉语 漢語 华语 華語 普通话 简体中文 繁体中文 繁體中文 文言文 mandarin zho cn",
    "en": "英文 英语 英語 eng",
    "ja": "日文 日语 日語 日本語",
    "ko": "韩文 韩语 韓文 韓語 한국어",
    "fr": "法文 法语 法語 français francais",
    "de": "德文 德语 德語 deutsch",
    "es": "西班牙文 西班牙语 西班牙語 español espanol",
    "pt": "葡萄牙文 葡萄牙语 português",
    "it": "意大利文 意大利语 italiano",
    "ru": "俄文 俄语 俄語 русский",
    "uk": "乌克兰语 українська",
    "ar": "阿拉伯文 阿拉伯语 العربية",
    "hi": "印地语 हिन्दी हिंदी",
    "th": "泰文 泰语 ไทย",
    "vi": "越南文 越南语",
    "nl": "荷兰语 nederlands",
    "fa": "波斯语 farsi فارسی",
    "no": "norsk nb nn",
    "he": "希伯来语 iw עברית",
    "jv": "jw",
    "tl": "fil filipino",
}
ALIASES = {name: code for code, names in _OTHER_NAMES.items() for name in names.split()}
