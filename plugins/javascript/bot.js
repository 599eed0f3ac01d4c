// A bot as a program: dicecourt run ireland "exec:node plugins/javascript/bot.js" random
// It heads for its nearest town in Discovering Ireland, takes a win in Switchboard, and otherwise plays at random.
"use strict";
const readline = require("node:readline");

let game;

function randomBelow(bound) {
  game.seed = (game.seed * 48271) % 2147483647 || 1;
  return game.seed % bound;
}

function stepsFrom(goals) {
  const steps = new Map(goals.map((goal) => [goal, 0]));
  for (const [square, distance] of steps) {
    for (const beyond of game.board.squares[square].neighbours) {
      if (!steps.has(beyond)) steps.set(beyond, distance + 1);
    }
  }
  return steps;
}

function choose({ legal, view }) {
  const moves = legal.filter((action) => action.startsWith("move "));
  if (game.game === "ireland" && moves.length) {
    const steps = stepsFrom(view.hand.length ? view.hand : [view.exits[game.seat]]);
    const left = (action) => steps.get(action === "wait" ? view.tokens[game.seat] : action.slice(5));
    return [...moves, ...legal.filter((action) => action === "wait")].sort((a, b) => left(a) - left(b))[0];
  }
  return moves.find((move) => move === `move ${view.finish}`) ?? legal[randomBelow(legal.length)];
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "start") game = { ...message, seed: message.seed % 2147483647 };
  if (message.type === "choose") console.log(choose(message));
});
