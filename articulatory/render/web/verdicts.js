// What was heard for each phone of the text, and how it differs.

export function showVerdicts(box, data, seek) {
  const { verdicts = [], verdictWords = [] } = data;
  box.replaceChildren();
  box.classList.add("verdicts");
  box.hidden = !verdicts.length;
  if (box.hidden) return;
  const add = (parent, tag, className, textContent = "") =>
    parent.appendChild(Object.assign(document.createElement(tag), { className, textContent }));
  const sentence = ({ phone, heard, outcome, difference }) =>
    outcome === "differs" ? `${phone} heard as ${heard}: ${difference}` : outcome === "missing" ? difference : `${phone}: ${difference || "heard"}`;
  const button = (parent, verdict, text) => {
    const made = Object.assign(add(parent, "button", verdict.outcome, text), { type: "button" });
    made.addEventListener("click", () => seek((verdict.start + verdict.end) / 2));
    return made;
  };

  const matched = verdicts.filter(({ outcome }) => outcome === "match").length;
  add(box, "p", "summary", `${matched} of ${verdicts.length} sounds match the text. The tongue is inferred from the sound.`);
  const [list, words] = [add(box, "div", "differences"), add(box, "div", "words")];
  let phones;
  verdicts.forEach((verdict, index) => {
    if (verdict.word !== verdicts[index - 1]?.word) {
      const word = add(words, "div", "word");
      add(word, "span", "spelling", verdictWords[verdict.word]);
      phones = add(word, "div", "phones");
    }
    const mark = { differs: `→${verdict.heard}`, missing: "→∅", unsure: "?" }[verdict.outcome] ?? "";
    const chip = button(phones, verdict, verdict.phone + mark);
    add(chip, "small", "score", verdict.score.toFixed(2));
    chip.title = sentence(verdict);
  });
  for (const outcomes of [["differs", "missing"], ["unsure"]]) {
    for (const verdict of verdicts.filter(({ outcome }) => outcomes.includes(outcome))) {
      button(list, verdict, `${verdictWords[verdict.word]}: ${sentence(verdict)}.`);
    }
  }
}
