// The IPA chart of synth/server/studio.py. Every letter is a button.

/** `choose` gets the sound's entry and the click. */
export function drawChart(box, { places, consonants, vowels }, choose) {
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const button = (sound) => {
    return make("button", { type: "button", title: sound.name, value: sound.letter, onclick: (event) => choose(sound, event) }, sound.letter);
  };
  const rows = Object.entries(consonants).map(([manner, cells]) => {
    return make("tr", {}, make("th", { scope: "row" }, manner), ...cells.map((sounds) => make("td", {}, ...sounds.map(button))));
  });
  const head = make("tr", {}, make("td"), ...places.map((place) => make("th", { scope: "col" }, place)));
  const space = make("div", { className: "vowels", role: "group", ariaLabel: "Vowels" });
  for (const sound of vowels) Object.assign(space.appendChild(button(sound)).style, { left: `${sound.left}%`, top: `${sound.top}%` });
  box.append(make("table", { ariaLabel: "Consonants" }, head, ...rows), space);
}
