// Every page works without these. Most send an existing form or link and swap in the answer.
import "./place.js";
import "./drafts.js";
import "./editor.js";
import "./gallery.js";
import "./inbox.js";
import "./live.js";
import "./logout.js";
import "./markdown.js";
import "./menu.js";
import "./more.js";
import "./new-comments.js";
import "./refresh.js";
import "./reply.js";
import "./shortcuts.js";
import "./swap.js";
import "./uploads.js";
import "./vote.js";
