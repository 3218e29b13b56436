const filter = document.getElementById("filter");
const results = [...document.querySelectorAll(".result")];

function apply() {
  const { mark, words, shown } = filter.elements;
  const wanted = words.value.trim().toLowerCase();
  for (const result of results) {
    const hasMark = !mark.value || result.dataset.mark.split(" ").includes(mark.value);
    result.hidden = !(hasMark && result.textContent.toLowerCase().includes(wanted));
  }
  shown.value = `${results.filter((result) => !result.hidden).length}/${results.length}`;
}

function openLinked() {
  const result = document.getElementById(location.hash.slice(1));
  if (!results.includes(result)) return;
  if (result.hidden) {
    filter.reset();
    apply();
  }
  result.open = true;
  result.scrollIntoView();
}

filter.hidden = false;
filter.addEventListener("input", apply);
filter.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", openLinked);
apply();
openLinked();
