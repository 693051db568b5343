// The notes of staves in the order in which they sound. Times are in quarter notes.

function written(staves, pause) {
  const notes = [];
  let length = 0;
  for (const staff of staves) {
    const line = JSON.parse(staff.dataset.sound);
    line.notes.forEach(([index, onset, duration], place) => notes.push({ staff, index, place, onset: length + onset, duration }));
    length += line.length + pause;
  }
  return { notes, length };
}

// The first line of a melody with repeats or jumps has `played`, which corpus/melodies/engraving.py describes.
function withRepeats(staves) {
  const { played } = JSON.parse(staves[0].dataset.sound);
  const { notes, length } = written(staves, 0);
  if (played?.count !== notes.length) return { notes, length };
  const runs = played.runs.map(([first, last, onset, duration]) => {
    const run = notes.slice(first, last + 1).map((note) => ({ ...note, onset: onset + note.onset - notes[first].onset }));
    run.at(-1).duration = duration;
    return run;
  });
  return { notes: runs.flat(), length: played.length };
}

// With `whole`, the staves are all the lines of one melody or of several, and their repeats are played.
export function notesInOrder(staves, { pause, whole }) {
  if (!whole) return written(staves, pause).notes;
  const melodies = [];
  for (const staff of staves) {
    if (!melodies.length || JSON.parse(staff.dataset.sound).notes[0]?.[0] === 0) melodies.push([]);
    melodies.at(-1).push(staff);
  }
  let offset = 0;
  return melodies.map(withRepeats).flatMap(({ notes, length }) => {
    for (const note of notes) note.onset += offset;
    offset += length + pause;
    return notes;
  });
}
