// Builds long texts by appending words and numbers.
const ROUNDS = 50;
// Reading only some of the bytes leaves the time to the building.
const SAMPLING_STEP = 61;
const FIRST_CAPACITY = 16;

// `+` copies all the text so far for each piece, and the standard library has no builder.
class Text {
  units: Uint16Array = new Uint16Array(FIRST_CAPACITY);
  length: i32 = 0;

  append(piece: string): void {
    while (this.length + piece.length > this.units.length) {
      const larger = new Uint16Array(2 * this.units.length);
      larger.set(this.units);
      this.units = larger;
    }
    for (let i = 0; i < piece.length; i++) this.units[this.length++] = piece.charCodeAt(i);
  }
}

function buildText(words: string[], first: i32, count: i32): Text {
  const text = new Text();
  for (let n = first; n < first + count; n++) {
    text.append(words[n % words.length]);
    text.append(" ");
    text.append(n.toString());
    text.append(", ");
  }
  return text;
}

function digest(text: Text): i64 {
  let result: i64 = text.length;
  for (let i = 0; i < text.length / SAMPLING_STEP; i++) result += text.units[i * SAMPLING_STEP];
  return result;
}

export function run(size: i32): i64 {
  const words = ["ash", "birch", "chestnut", "elm", "hawthorn", "oak", "willow"];
  let checksum: i64 = 0;
  for (let round = 0; round < ROUNDS; round++) checksum += digest(buildText(words, round, size));
  return checksum;
}
