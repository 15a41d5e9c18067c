// Seeded damage to a program's layout, which leaves it one that parses.
import { Chance } from "../programs/random/chance.mjs";
import { piecesOf } from "./properties.mjs";

const SPACES = [" ", " ", "  ", "\t"];
const BREAKS = ["\n", "\n", "\n   ", "\n\n", "\n\n\n\t"];
const TELLING_NAMES = /^(_|ω|catch|effect|finally|handle|module|total|try|with|transmute|crate|super)$/;

function randomComment(chance, mayBreak) {
  const words = chance.name("note ") + " and so on".repeat(chance.oneIn(4) ? chance.below(10) : 0);
  const inline = [`/* ${words} */`, `/* ${words} /* nested */ // */`, "/**/"];
  return chance.pick(mayBreak ? [...inline, `// ${words}\n`, `/// ${words} /* \n`, `/* ${words}\n more */`] : inline);
}

function randomGap(chance, { mayBreak, commentOdds }) {
  const space = () => chance.pick(mayBreak && chance.oneIn(3) ? BREAKS : SPACES);
  const comments = chance.oneIn(commentOdds) ? chance.several(1, 2, () => randomComment(chance, mayBreak)) : [];
  return space() + comments.map((comment) => comment + (chance.oneIn(3) ? "" : space())).join("");
}

// The parser minds whether a line ends after `}`, and whether a name touches a `?`.
function gapBefore(chance, previous, { space }, { gapOdds, commentOdds }) {
  if (previous?.kind === "QUESTION" && space === "") return space;
  const mustKeepBreak = previous?.kind === "RIGHT_BRACE" || previous?.kind === "COMMENT";
  const kept = mustKeepBreak && space.includes("\n") ? "\n" : "";
  if (!chance.oneIn(gapOdds)) return kept || (space && " ");
  return kept + randomGap(chance, { mayBreak: !mustKeepBreak || kept !== "", commentOdds });
}

/** Joins the lines, then adds white space and comments, and lengthens names so that every construct has to break. */
export function disturb(source, seed) {
  const chance = new Chance(seed);
  const odds = { gapOdds: chance.pick([1, 4, 20, 200]), commentOdds: chance.pick([1, 3, 30]) };
  const longest = chance.pick([1, 8, 30]);
  const pieces = piecesOf(source);
  return pieces
    .map((piece, index) => {
      const isName = piece.kind === "IDENTIFIER" && !TELLING_NAMES.test(piece.text);
      return (
        gapBefore(chance, pieces[index - 1], piece, odds) + piece.text + "x".repeat(isName ? chance.below(longest) : 0)
      );
    })
    .join("");
}
