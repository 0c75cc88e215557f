// A text is {title, body}.

// As a field holds it. The server keeps whatever line ends it was given.
export const asShown = (body) => body.replace(/\r\n?/g, "\n");

// The server tidies a title.
const tidy = (title) => title.replace(/[\0-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff]/g, "").trim().replace(/\s+/g, " ");

export const isSame = (one, other) => tidy(one.title) === tidy(other.title) && asShown(one.body) === asShown(other.body);
