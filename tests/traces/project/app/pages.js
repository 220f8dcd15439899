// The pages of a small box office. Each has one planted fault, or one thing that is hard to read from a trace.

const page = (title, body, script = '') => `<!doctype html>
<html lang="en"><meta charset="utf-8"><title>${title}</title>
<link rel="icon" href="data:,"><link rel="stylesheet" href="/site.css">
<nav aria-label="Site"><a href="/seats">Harbour Theatre</a></nav>
<main><h1>${title}</h1>${body}</main>
<script>const $ = (selector) => document.querySelector(selector);\n${script}</script>`;

export const STYLES = {
  '/site.css': `@import "more.css";
    body { margin: 0; font: 16px/1.5 sans-serif; color: #222 } main { padding: 8px 32px }
    nav { padding: 12px 32px; background: #14304f } nav a { color: #fff; text-decoration: none; font-weight: bold }
    button, input { padding: 6px 12px; font: inherit } [role=alert]:not(:empty) { padding: 8px 12px; background: #fde3e3; color: #a11 }
    .veil { position: fixed; inset: 0; padding: 80px; background: #000a; color: #fff }
    @layer base, utilities;
    @layer utilities { .gone { display: none } @media (min-width: 40rem) { .wide\\:block { display: block } } }
    @layer base { #layered { display: block } }
    @media print { .screen-only { display: none } }
    @media (width < 800px) { .desktop-only { display: none } }
    .tabs > :not(.on), #switch:not(:checked) ~ .drawer, .card:has(.sold) .buy { display: none }
    .panel { color: navy; .fine-print { visibility: hidden } & b { visibility: visible } }
    .forced { display: none !important }`,
  '/more.css': '.imported { display: none }',
};

export const PAGES = {
  '/seats': page(
    'Reserve a seat',
    `<label>Seat <input id="seat"></label> <button>Reserve</button><p role="status">No seat reserved</p><p role="alert"></p>`,
    `$('button').onclick = async () => {
      const response = await fetch('/api/reservations', { method: 'POST', body: JSON.stringify({ seat: $('#seat').value }) });
      if (response.ok) return $('[role=status]').textContent = 'Seat reserved';
      console.error('reservation failed with ' + response.status);
      $('[role=alert]').textContent = 'Something went wrong. Please try again.';
    };`,
  ),
  '/basket': page(
    'Basket',
    `<img src="/poster.png" alt=""><p>2 tickets</p><button>Empty basket</button> <button>Pay now securely</button>`,
    `console.warn('old price list'); console.log('basket ready'); fetch('/api/offers');`,
  ),
  '/covered': page('Review', `<button id="book">Book</button><div class="veil" id="consent" role="dialog" aria-label="Cookies">We use cookies</div>`),
  '/wishlist': page(
    'Wish list',
    `<button>Remember</button><div id="drawer" class="gone"><p id="kept">Kept</p></div>`,
    `function remember(list) { list.shows.push(1); }\n$('button').onclick = () => remember({});`,
  ),
  '/delivery': page(
    'Delivery',
    `<button>Get price</button><p id="price">Unknown</p>`,
    `$('button').onclick = () => fetch('/api/postage', { method: 'POST' }).catch(() => document.title = 'Offline');`,
  ),
  '/matinee': page(
    'Matinee',
    `<button>Join</button><p role="status">Open</p><p id="places"></p>`,
    `let places;
    fetch('/api/places' + location.search).then((response) => response.json()).then((answer) => $('#places').textContent = (places = answer.places) + ' places');
    $('button').onclick = () => $('[role=status]').textContent = places ? 'Joined' : 'Sold out';`,
  ),
  '/search': page(
    'Find a show',
    `<input aria-label="Title"><p id="found"></p>`,
    `$('input').oninput = async () => $('#found').textContent = (await (await fetch('/api/shows?q=' + $('input').value)).json()).title;`,
  ),
  '/fees': page('Fees', `<button disabled>Accept</button>`, `fetch('/api/fees').then(() => $('button').disabled = false);`),
  '/receipt': page('領収書', `<p id="row">Row F</p><p id="door">&lt;img src=x onerror=alert(1)&gt; \`\`\` 東口 🎭</p>`),
  '/account': page(
    'Members',
    `<form><label>Member <input name="member"></label> <label>Magic word <input name="word" type="password"></label><button>Enter</button></form><p id="who"></p>`,
    `$('form').onsubmit = async (event) => {
      event.preventDefault();
      const { word, member } = event.target.elements;
      const answer = await fetch('/api/enter', { method: 'POST', body: new URLSearchParams({ member: member.value, word: word.value }) });
      const { accessToken } = await answer.json();
      console.error('entered with ' + accessToken + ' and ' + word.value);
      await fetch('/api/member/' + accessToken, { headers: { 'x-pair': btoa(member.value + ':' + word.value) } });
      $('#who').textContent = 'Refused ' + accessToken;
    };`,
  ),
  '/styles': page(
    'Programme',
    `<button class="gone">No class</button> <button class="gone wide:block">Yes wide</button> <button id="layered" class="gone">No layer</button>
    <button class="screen-only">Yes screen</button> <button class="desktop-only">No narrow</button> <button class="imported">No import</button>
    <div class="tabs"><button class="on">Yes tab</button><button>No tab</button></div>
    <div><input id="switch" type="checkbox" aria-label="More"><button class="drawer">Yes checked</button></div>
    <div class="card"><i class="sold"></i><button class="buy">No has</button></div> <div class="card"><button class="buy">Yes has</button></div>
    <div class="panel"><p class="fine-print"><button>No nested</button><b><button>Yes again</button></b></p></div>
    <button class="forced" style="display: block">No important</button> <button class="gone" style="display: inline">Yes inline</button>
    <button hidden>No attribute</button> <button class="scripted">No script</button> <dialog><button>No dialog</button></dialog>
    <seat-map><button slot="legend">Yes slot</button><button slot="nowhere">No slot</button></seat-map> <iframe src="/frame" title="Card"></iframe>`,
    `const shadow = $('seat-map').attachShadow({ mode: 'open' });
    shadow.innerHTML = '<slot name="legend"></slot><button class="gone">Yes shadow</button><button class="off">No adopted</button>';
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(':host .off { display: none }');
    shadow.adoptedStyleSheets = [sheet];
    onload = () => document.styleSheets[0].insertRule('.scripted { display: none }', document.styleSheets[0].cssRules.length);`,
  ),
  '/frame': '<!doctype html><button class="gone">Yes frame</button>',
  '/season': page(
    'Season',
    `<button id="plan">Plan</button> <button id="posters">Posters</button><p role="status"></p>`,
    `$('#plan').onclick = () => { for (const end = Date.now() + 1200; Date.now() < end; ); };
    $('#posters').onclick = async () => {
      await Promise.all(Array.from({ length: 18 }, (_, n) => fetch('/api/poster/' + n)));
      $('[role=status]').textContent = 'All hung';
    };`,
  ),
  '/archive': page(
    'Archive',
    `<label>Year <input></label> <button id="load">Load</button><p role="status"></p><table><tbody></tbody></table>`,
    `$('#load').onclick = async () => {
      const year = $('input').value;
      const weeks = await Promise.all(Array.from({ length: 30 }, async (_, week) => (await fetch('/api/sales/' + year + '/' + week)).json()));
      $('tbody').innerHTML = weeks.flat().map((sale) => '<tr><td><input type="checkbox" aria-label="Audit ' + sale.id + '"><td><a href="/sales/' + sale.id + '">' +
        sale.show + '</a><td><code>' + sale.barcode + '</code><td>' + sale.price + '<td><button>Refund</button>').join('');
      $('[role=status]').textContent = 'Showing ' + year;
    };`,
  ),
};
