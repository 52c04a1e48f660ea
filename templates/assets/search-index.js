// Finds a query in the index that taxogen/publish/index/volumes.py describes. The index comes as classic
// scripts, since a page opened from disk may load nothing else.
"use strict";

const taxogenIndex = (() => {
  const { parse, fits } = taxogenWords;
  const top = new URL("..", document.currentScript.src);
  const NEAR = 15; // words: how far apart the parts of a query may begin
  const FIRST_BYTES = 400_000; // of positions, before some results are shown: with the rest, under 1 MB

  const loads = new Map();
  const arrivals = new Map();
  window.taxogenLoaded = (name, data) => arrivals.set(name, data);

  function load(name) {
    if (!loads.has(name)) {
      loads.set(name, new Promise((resolve, reject) => {
        const script = document.createElement("script");
        script.src = new URL(`search/${name}.js`, top);
        script.onload = script.onerror = () => {
          script.remove();
          if (arrivals.has(name)) return resolve(arrivals.get(name));
          loads.delete(name); // so that it can be tried again
          reject(new Error(`Cannot load ${script.src}`));
        };
        document.head.append(script);
      }));
    }
    return loads.get(name);
  }

  // Ascending numbers, from their gaps in base 128.
  function unpack(bytes, numbers = []) {
    for (let at = 0, number = 0, scale = 1; at < bytes.length; at++) {
      const byte = bytes.charCodeAt(at);
      number += (byte & 127) * scale;
      scale = byte & 128 ? scale * 128 : 1;
      if (scale === 1) numbers.push(number);
    }
    return numbers;
  }

  // The index of the first item that passes a test which all later items pass too; or else the length.
  function firstIndex(items, test) {
    let low = 0;
    for (let high = items.length; low < high;) {
      const middle = (low + high) >> 1;
      if (test(items[middle])) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  const locate = (starts, position) => firstIndex(starts, (start) => start > position) - 1;

  // The positions that have (or, if `wanted` is false, lack) one of the others between `from` and `to` words on.
  function having(positions, others, from, to, wanted = true) {
    if (!others.length) return wanted ? [] : positions;
    const kept = [];
    for (let at = 0, next = 0; at < positions.length; at++) {
      const position = positions[at];
      while (next < others.length && others[next] < position + from) next++;
      if ((next < others.length && others[next] <= position + to) === wanted) kept.push(position);
    }
    return kept;
  }

  function union(lists) {
    if (lists.length < 2) return lists[0] ?? [];
    const [a, b] = [lists.slice(0, lists.length >> 1), lists.slice(lists.length >> 1)].map(union);
    if (!a.length || !b.length) return a.length ? a : b;
    const merged = [];
    let next = 0;
    for (let at = 0; at < a.length; at++) {
      while (next < b.length && b[next] < a[at]) merged.push(b[next++]);
      if (next === b.length || b[next] > a[at]) merged.push(a[at]);
    }
    return merged.concat(b.slice(next));
  }

  // The pieces that may hold a word of the query, each with its size and the positions that it covers.
  function piecesFor({ pieces }, { word, forms, isPrefix }) {
    const ranges = [...forms.map((form) => [form, form]), ...(isPrefix ? [[word, `${word}\uffff`]] : [])];
    return ranges.flatMap(([low, high]) => {
      const after = firstIndex(pieces, ([first]) => first >= low);
      const begin = pieces[after]?.[0] === low ? after : Math.max(after - 1, 0);
      return pieces.slice(begin, firstIndex(pieces, ([first]) => first > high)).map(([first, bytes, start], offset) => {
        const number = begin + offset;
        const isOwn = first === high;
        return { number, bytes, from: isOwn ? start : 0, to: (isOwn && pieces[number + 1]?.[2]) || Infinity };
      });
    });
  }

  const distinct = (pieces) => [...new Map(pieces.map((piece) => [piece.number, piece])).values()];
  const weight = (pieces) => distinct(pieces).reduce((sum, { bytes }) => sum + bytes, 0);

  // A word's positions: as it was typed, and in any form.
  async function positionsOf(volume, wanted, pieces) {
    const numbers = distinct(pieces).map(({ number }) => number).sort((a, b) => a - b);
    const byWord = new Map();
    for (const [words, lengths, encoded] of await Promise.all(numbers.map((number) => load(`${volume.name}/w${number}`)))) {
      const gaps = atob(encoded);
      let end = 0;
      words.split(" ").forEach((word, index) => {
        end += lengths[index];
        if (fits(wanted, word)) byWord.set(word, unpack(gaps.slice(end - lengths[index], end), byWord.get(word)));
      });
    }
    return { typed: union(wanted.typed.map((word) => byWord.get(word) ?? [])), any: union([...byWord.values()]) };
  }

  // Each word's positions, or null if the words never meet. The rarest word is loaded first, and of each
  // other word only the pieces near a place that can still match.
  async function gather(volume, parts, signal) {
    const words = parts.flat();
    const partOf = (word) => parts.find((part) => part.includes(word));
    const [rarest, ...others] = [...words].sort((a, b) => weight(a.pieces) - weight(b.pieces));
    const positions = new Map([[rarest, await positionsOf(volume, rarest, rarest.pieces)]]);
    let places = positions.get(rarest).any;
    for (const word of others) {
      signal.throwIfAborted();
      // Parts begin near each other, or else the whole query is one phrase.
      const slack = partOf(word) === partOf(rarest) ? 0 : Math.max(NEAR, words.length - 1);
      const offset = partOf(word).indexOf(word) - partOf(rarest).indexOf(rarest);
      const [low, high] = [offset - slack, offset + slack];
      const isNeeded = ({ from, to }) => places[firstIndex(places, (place) => place + high >= from)] + low < to;
      positions.set(word, await positionsOf(volume, word, word.pieces.filter(isNeeded)));
      places = having(places, positions.get(word).any, low, high);
    }
    return places.length ? positions : null;
  }

  // Where an alternative occurs, as four lists of positions, best first: the phrase as typed, the phrase in
  // other forms, the parts near each other as typed, and the same in other forms.
  async function hitsOf(volume, parts, signal) {
    const positions = await gather(volume, parts, signal);
    if (!positions) return [[], [], [], []];
    const runs = (words, form) => words.map((word) => positions.get(word)[form])
      .reduce((starts, next, offset) => having(starts, next, offset, offset));
    const isInflected = [...positions.values()].some(({ typed, any }) => any.length > typed.length);
    const typed = runs(parts.flat(), "typed");
    const hits = [typed, isInflected ? having(runs(parts.flat(), "any"), typed, 0, 0, false) : []];
    const near = (form) => {
      const starts = parts.map((part) => runs(part, form));
      const opening = (own) => starts.reduce((kept, others) => (others === own ? kept : having(kept, others, 0, NEAR)), own);
      const fresh = hits.reduce((kept, better) => having(kept, better, -NEAR, NEAR, false), union(starts.map(opening)));
      let last = -Infinity;
      return fresh.filter((position) => position - last > NEAR && (last = position)); // one hit for each place
    };
    hits.push(parts.length > 1 ? near("typed") : []);
    hits.push(parts.length > 1 && isInflected ? near("any") : []);
    return hits;
  }

  // A volume's head, with the query in that volume's characters and the pieces that it may need.
  async function open(name, text, isUnfinished) {
    const [{ plurals }, head] = await Promise.all([load("volumes"), load(`${name}/head`)]);
    const query = parse(text, head.variants, plurals, isUnfinished);
    for (const word of query.flat(2)) word.pieces = piecesFor(head, word);
    const [documents, blocks] = [head.documents, head.blocks].map((packed) => unpack(atob(packed)));
    const bytes = weight(query.flat(2).flatMap(({ pieces }) => pieces));
    return { name, variants: head.variants, query, documents, blocks, bytes };
  }

  // The volume's documents that match. Each has its four lists of hits; `grade` is the first that is not empty.
  async function matches(volume, signal) {
    const found = await Promise.all(volume.query.map((parts) => hitsOf(volume, parts, signal)));
    const lists = [0, 1, 2, 3].map((grade) => union(found.map((hits) => hits[grade])));
    for (let grade = 1; found.length > 1 && grade < 4; grade++) { // two alternatives may find the same place
      lists[grade] = having(lists[grade], union(lists.slice(0, grade)), 0, 0, false);
    }
    const documents = new Map();
    lists.forEach((positions, grade) => {
      for (let at = 0, end; at < positions.length; at = end) {
        const number = locate(volume.documents, positions[at]);
        end = firstIndex(positions, (position) => position >= volume.documents[number + 1]);
        if (!documents.has(number)) documents.set(number, { volume, number, grade, hits: [[], [], [], []], count: 0 });
        documents.get(number).hits[grade] = positions.slice(at, end);
        documents.get(number).count += end - at;
      }
    });
    return [...documents.values()];
  }

  // Loads what every search needs, while the reader is typing.
  async function prepare() {
    const { names, transcripts } = await load("volumes");
    await Promise.all([...names, ...transcripts.map(([name]) => name)].map((name) => load(`${name}/head`)));
  }

  // Names are stored best first, and match while they are being typed.
  async function findNames(name, text, signal) {
    const found = await matches(await open(name, text, true), signal);
    return found.sort((a, b) => a.grade - b.grade || a.number - b.number);
  }

  // Each recording once, best first, with its match in the `title`, in the `speech` or in both.
  function rank(titles, speech, firsts) {
    const recordings = new Map(titles.map((title) => [title.number, { number: title.number, title }]));
    for (const match of speech) {
      const number = firsts.get(match.volume.name) + match.number;
      recordings.set(number, { ...recordings.get(number), number, speech: match });
    }
    const keyed = [...recordings.values()].map((recording) => {
      const { title, speech, number } = recording;
      const grade = Math.min(title?.grade ?? Infinity, speech?.grade ?? Infinity);
      return [[grade, title?.grade === grade ? 0 : 1, -(speech?.hits[grade].length ?? 0), -(speech?.count ?? 0), number], recording];
    });
    keyed.sort(([a], [b]) => a.map((value, at) => value - b[at]).find(Boolean));
    return keyed.map(([, recording]) => recording);
  }

  // Yields the ranked recordings. A query of very common words first yields those of a part of the archive,
  // even if there are none, so that the titles and names that match need not wait for the rest.
  async function* findRecordings(text, signal, isUnfinished = false) {
    const firsts = new Map((await load("volumes")).transcripts);
    const [titled, ...unread] = await Promise.all(["titles", ...firsts.keys()].map((name) => open(name, text, isUnfinished)));
    const titles = await matches(titled, signal);
    let speech = [];
    unread.sort((a, b) => a.bytes - b.bytes);
    while (unread.length) {
      const isEarly = !speech.length;
      let allowance = isEarly ? FIRST_BYTES : Infinity;
      const some = unread.splice(0, Math.max(unread.filter(({ bytes }) => (allowance -= bytes) >= 0).length, 1));
      speech = speech.concat(...(await Promise.all(some.map((volume) => matches(volume, signal)))));
      if (unread.length) yield { recordings: rank(titles, speech, firsts), isWhole: false };
    }
    if (titles.length || speech.length || isUnfinished) yield { recordings: rank(titles, speech, firsts), isWhole: true };
    else yield* findRecordings(text, signal, true); // perhaps the last word is half typed
  }

  async function nameAt(volume, number) {
    const { namesPerBlock } = await load("volumes");
    const [text, href, note] = (await load(`${volume}/t${Math.floor(number / namesPerBlock)}`))[number % namesPerBlock];
    return { text, href: new URL(href, top).href, note };
  }

  // The stretch of transcript around a position: its segments' texts, the index of the one that has the position,
  // that one's number and time in the recording, and how many of its words come before the position.
  async function speechAt(volume, position) {
    const block = await load(`${volume.name}/t${locate(volume.blocks, position)}`);
    const [first, starts, times, texts] = block.findLast(([, [start]]) => start <= position);
    const index = locate(starts, position);
    return { texts, index, segment: first + index, time: times[index], wordsBefore: position - starts[index] };
  }

  return { load, unpack, prepare, findNames, findRecordings, nameAt, speechAt };
})();
