// Plays stretches of recordings. A stretch is { audio, from, to }, in seconds, and may name the `staff` that it sings.

// Returns a function that stops it. Stretches that do not join are `pause` seconds apart.
export function playStretches(stretches, { pause = 0, started, ended, failed } = {}) {
  let place = -1;
  let timer;
  let over = false;

  function stop() {
    if (over) return;
    over = true;
    clearTimeout(timer);
    for (const { audio, staff } of stretches) {
      audio.pause();
      staff?.classList.remove("heard");
    }
  }

  function finish(tell) {
    if (over) return;
    stop();
    tell?.();
  }

  async function begin() {
    const { audio, from } = stretches[place];
    if (audio.error) audio.load();
    audio.currentTime = from;
    try {
      await audio.play();
    } catch (error) {
      return finish(error.name === "AbortError" ? ended : (failed ?? ended));
    }
    if (over) return;
    if (place === 0) started?.();
    watch();
  }

  function watch() {
    const { audio, to, staff } = stretches[place];
    staff?.classList.add("heard");
    if (audio.error) finish(failed ?? ended);
    else if (audio.ended || audio.currentTime >= to) advance();
    else if (audio.paused) finish(ended);
    else timer = setTimeout(watch, 10);
  }

  function advance() {
    const [last, next] = [stretches[place], stretches[++place]];
    last?.staff?.classList.remove("heard");
    if (!next) return finish(ended);
    if (!last) return begin();
    if (last.audio === next.audio && last.to === next.from) return watch();
    last.audio.pause();
    timer = setTimeout(begin, pause * 1000);
  }

  // A phone lets a recording start later only if it has been started once during a tap.
  for (const audio of new Set(stretches.map((stretch) => stretch.audio))) {
    if (audio === stretches[0].audio) continue;
    audio.play().catch(() => {});
    audio.pause();
  }
  advance();
  return stop;
}

// The line, counted from 0, that a time falls in. -1 outside them.
export const lineAt = (times, seconds) => times.findIndex((time, line) => time <= seconds && seconds < times[line + 1]);
