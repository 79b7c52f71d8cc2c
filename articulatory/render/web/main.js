// The page: one viewer, under the studio if a server sent it.
import { Studio } from "./studio.js";
import "./element.js";

const content = JSON.parse(document.getElementById("data").textContent);
const { viewer } = document.querySelector("tongue-viewer");
if (content.studio) new Studio(document.getElementById("studio"), content.studio, viewer);
else {
  await viewer.load(content.clip);
  if (viewer.title) document.title = `${viewer.title} · tonguesynth`;
}
