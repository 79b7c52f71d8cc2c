// The text, which follows the speech. A click on a word goes there, and a double click loops it.
import { indexAt } from "./clip.js";

// What was typed to steer the voice is not shown: tags and stars between words, and a word's IPA in a link.
const unmarked = (between) => between.replace(/<[^<>]*>|\*/g, "").replace(/ +/g, " ");
const spelled = (typed, label) => (/^&#?\w+;$/.test(typed) ? label : typed.replace(/^\[(.+)\]\(.+\)/, "$1"));

export class Transcript {
  constructor(box, player) {
    this.box = box;
    const onWord = (act) => (event) => {
      const index = this.spans.indexOf(event.target);
      if (index >= 0) act(player.clip.words[index].start);
    };
    box.addEventListener("click", onWord((time) => player.seek(time)));
    box.addEventListener("dblclick", onWord((time) => player.loopWord(time)));
  }

  /** Words that were typed as one, such as those of "$3", share an element. */
  load({ text, words }) {
    const span = (textContent) => Object.assign(document.createElement("span"), { textContent });
    const pieces = document.createDocumentFragment();
    const [letters, isTyped] = [[...text], words.every((word) => word.span)];
    let [last, used] = [null, 0];
    this.spans = words.map((word, index) => {
      if (!isTyped) {
        pieces.append(index ? " " : "", (last = span(word.label + word.punctuation)));
      } else if (word.span[0] >= used) {
        last = span(spelled(letters.slice(...word.span).join(""), word.label));
        pieces.append(unmarked(letters.slice(used, word.span[0]).join("")), last);
        used = word.span[1];
      }
      return last;
    });
    if (isTyped) pieces.append(words.length ? unmarked(letters.slice(used).join("")) : text);
    this.box.replaceChildren(pieces);
    this.box.hidden = !this.box.textContent;
    this.words = words;
  }

  draw(time) {
    const current = this.spans[indexAt(this.words, time)];
    if (current === this.current) return;
    this.current?.removeAttribute("aria-current");
    this.current = current;
    current?.setAttribute("aria-current", "true");
    const { box } = this;
    const top = (current?.offsetTop ?? 0) - box.scrollTop;
    if (top < 0 || top + (current?.offsetHeight ?? 0) > box.clientHeight) box.scrollTop += top;
  }
}
