HARMONY = "<|channel|>analysis<|message|>They want a planet.<|end|><|start|>assistant"
DSML = (
    '<｜DSML｜function_calls>\n<｜DSML｜invoke name="check_lines">\n'
    "</｜DSML｜invoke>\n</｜DSML｜function_calls>"
)
CALL = '{"name": "check_lines", "arguments": {}}'

MARKED_UP = [
    (written, "Mars.")
    for written in (
        "<think>hm, `a` < b</think>\n\nMars.",
        "<think>easy</think><final>Mars.</final>",
        "<final>Mars.</final>",
        "<think>easy</think>\n<answer>\nMars.\n</answer>",
        f"{HARMONY}<|channel|>final<|message|>Mars.<|return|>",
        "<|channel|>final<|message|>Mars.",
        "<|channel>thought\nhm<channel|>Mars.",
        "[THINK]hm[/THINK]Mars.",
        "◁think▷hm◁/think▷Mars.",
        "<seed:think>hm</seed:think>Mars.",
        "<reasoning>hm</reasoning>Mars.",
        "<|begin_of_thought|>hm<|end_of_thought|><|begin_of_solution|>Mars.<|end_of_solution|>",
        "Mars.<think>or not</think>",
        "Mars.<|im_end|>",
        f"Mars.\n\n{DSML}",
        f"{DSML}\nMars.",
        f"Mars.\n{DSML[:40]}",
        f"Mars.\n<tool_call>\n{CALL}\n</tool_call>",
        "<tool_call>check_lines\n<arg_key>a</arg_key></tool_call>Mars.",
        'Mars.<minimax:tool_call><invoke name="a"></invoke></minimax:tool_call>',
        "Mars.\n<function=check_lines><parameter=a>1</parameter></function>",
        "Mars.<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>a<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
        "Mars.<|tool_calls_section_begin|>a<|tool_calls_section_end|>",
        f"Mars.[TOOL_CALLS][{CALL}]",
        "Mars.<|channel|>commentary to=functions.check_lines<|message|>{}<|call|>",
    )
]
"""What a model wrote, and the answer in it."""
