document.querySelector('main').innerHTML = `
  <style>
    .loud { text-transform: uppercase } .star::before { content: "★ " } .more::after { content: "more"; display: block }
  </style>
  <button class="loud">Shout</button> <button class="star more">Pick</button> <button title="Tip"></button>
  <button>One<br>two</button> <button><span>Jo</span><span>ined</span><span style="display: inline-block">apart</span></button>
  <button><svg width="9" height="9"><title>Drawn</title></svg></button> <button><img alt="Pictured" src="data:,">text</button>
  <button>Seen<span hidden>unseen</span><span style="visibility: hidden">no<b style="visibility: visible">yes</b></span></button>
  <button aria-label=" ">Blank label</button> <button role="presentation">Still a button</button>
  <button><span title="Inner tip"></span></button> <button><i aria-label="Inner label"></i></button>
  <span id="far" hidden>Far <span hidden>away</span></span> <button id="own" aria-labelledby="own far">Near</button>
  <a href="#1"><h3>Card</h3><p>Words</p></a> <a href="#2"><ul><li>A<li>B</ul></a> <a href="#3"><article>Story</article></a>
  <a href="#4"><table><tr><td>Cell</table></a> <a href="#5"><figure><img alt="Cat" src="data:,"><figcaption>Pet</figcaption></figure></a>
  <a href="#6"><span role="status">3 new</span> mails</a> <a href="#7"><div role="group">Grouped</div></a> <a>No link</a>
  <a href="#8" style="display: contents">Boxless</a> <a href="#9"><header>Top</header><section>Rest</section></a>
  <label>Wrapped <input value="own"></label> <label for="two">First</label><label for="two">Second</label><input id="two">
  <label><input type="checkbox"> Keep <input type="number" value="3" aria-label="Days"> days in
    <select aria-label="Place"><option>Bin<option selected>Box</select></label>
  <label for="unseen" hidden>Unseen</label><input id="unseen" placeholder="Hint"> <input title="Title" placeholder="Hint">
  <label for="mute" aria-hidden="true">Mute</label><input id="mute">
  <input type="submit"> <input type="reset" value="Undo"> <input type="button" value="Go"> <input type="image" alt="Send" src="data:,">
  <input type="range" aria-label="Level"> <input list="towns" aria-label="Town"><datalist id="towns"><option>Lima</datalist>
  <select multiple aria-label="Many"><optgroup label="Group"><option>A<option label="Bee">B</optgroup></select>
  <details><summary>Summary</summary><button>Folded</button></details>
  <div role="textbox" contenteditable aria-placeholder="Write"></div> <div role="unknown switch" aria-checked="true">Fallback</div>
  <div inert><button>Inert</button></div> <div style="content-visibility: hidden"><button>Skipped</button></div>
  `;
