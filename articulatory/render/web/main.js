// The page: one viewer, under the studio if a server sent it.
import { Studio } from "./studio.js";
import "./element.js";

const content = JSON.parse(document.getElementById("data").textContent);
const { viewer } = document.querySelector("tongue-viewer");
if (content.studio) new Studio(document.getElementById("studio"), content.studio, viewer);
else {
  if (content.clip.text) document.title = `${content.clip.text.slice(0, 60)} · tonguesynth`;
  viewer.load(content.clip);
}
