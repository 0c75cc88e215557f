// An article's page is one file for everyone. These add what is the reader's own.
import "../markdown.js";
import "../swap.js";
import "./claps.js";
import "./controls.js";
import "./rest.js";
