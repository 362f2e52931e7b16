// Each module listens to the state by itself, so loading them and the contents is all there is.

import "goldpane/keys.js";
import "goldpane/notes.js";
import "goldpane/story.js";
import { readAddress } from "goldpane/sections.js";
import { embeddedContents, load } from "goldpane/state.js";

load(embeddedContents());
readAddress();
