// Every page works without these. Each one sends an existing form or link and swaps in the answer.
import "./drafts.js";
import "./menu.js";
import "./more.js";
import "./reply.js";
import "./spoilers.js";
import "./upload-size.js";
import "./vote.js";
