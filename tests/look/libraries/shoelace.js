import '@shoelace-style/shoelace/dist/shoelace.js';
import '@shoelace-style/shoelace/dist/themes/light.css';

const each = (make) => ['Lima', 'Oslo', '東京'].map(make).join('');
const icon = '<sl-icon library="system" name="check" slot="prefix"></sl-icon>';

document.querySelector('main').innerHTML = `
  <sl-button>${icon}Save<sl-badge>3</sl-badge></sl-button>
  <sl-button caret disabled>Off</sl-button> <sl-button loading>Busy</sl-button> <sl-button href="#docs">Docs</sl-button>
  <sl-button circle><sl-icon library="system" name="eye" label="Show"></sl-icon></sl-button>
  <sl-icon-button library="system" name="x-lg" label="Remove"></sl-icon-button>
  <sl-button-group label="Towns">${each((town) => `<sl-button>${town}</sl-button>`)}</sl-button-group>
  ${each((town) => `<sl-input label="Hotel in ${town}" value="Plaza" clearable required help-text="Its name"></sl-input>`)}
  <sl-input type="password" password-toggle><span slot="label">Pass<b>word</b></span></sl-input>
  <sl-input type="number" label="Nights"></sl-input> <sl-input type="search" placeholder="Find"></sl-input>
  <sl-textarea label="Notes"></sl-textarea> <sl-range label="Budget"></sl-range> <sl-rating label="Stars"></sl-rating>
  ${each((town) => `<sl-checkbox>Visit ${town}</sl-checkbox><sl-switch checked>Alerts for <em>${town}</em></sl-switch>`)}
  <sl-radio-group label="Start">${each((town) => `<sl-radio value="${town}">${town}</sl-radio>`)}</sl-radio-group>
  <sl-radio-group label="End">${each((town) => `<sl-radio-button value="${town}">${town}</sl-radio-button>`)}</sl-radio-group>
  <sl-select label="Home" value="Oslo" clearable open>${each((town) => `<sl-option value="${town}">${town}</sl-option>`)}</sl-select>
  <sl-select label="Stops" value="Lima Oslo" multiple>${each((town) => `<sl-option value="${town}">${town}</sl-option>`)}</sl-select>
  <sl-menu>
    <sl-menu-item>${icon}Edit<span slot="suffix">⌘E</span></sl-menu-item><sl-menu-item type="checkbox" checked>Wrap</sl-menu-item>
    <sl-menu-item>More<sl-menu slot="submenu"><sl-menu-item>Inner</sl-menu-item></sl-menu></sl-menu-item>
  </sl-menu>
  <sl-dropdown><sl-button slot="trigger" caret>Options</sl-button><sl-menu><sl-menu-item>Closed</sl-menu-item></sl-menu></sl-dropdown>
  <sl-tab-group>
    ${each((town) => `<sl-tab slot="nav" panel="${town}" closable>${town}</sl-tab><sl-tab-panel name="${town}"><sl-button>Book ${town}</sl-button></sl-tab-panel>`)}
  </sl-tab-group>
  <sl-tree selection="multiple">
    <sl-tree-item expanded>World${each((town) => `<sl-tree-item>${town}<sl-tree-item>Centre</sl-tree-item></sl-tree-item>`)}</sl-tree-item>
  </sl-tree>
  <sl-breadcrumb>${each((town) => `<sl-breadcrumb-item href="#${town}">${town}</sl-breadcrumb-item>`)}</sl-breadcrumb>
  <sl-details summary="Open" open><sl-button>Inside</sl-button></sl-details><sl-details summary="Shut"><sl-button>Unseen</sl-button></sl-details>
  <sl-alert open closable>Saved</sl-alert> <sl-tag removable>Beach</sl-tag> <sl-copy-button value="x"></sl-copy-button>
  <sl-color-picker inline opacity swatches="red;blue" label="Colour"></sl-color-picker> <sl-color-picker label="Accent"></sl-color-picker>
  <sl-carousel navigation pagination>${each((town) => `<sl-carousel-item>${town}</sl-carousel-item>`)}</sl-carousel>
  <sl-drawer label="Filters" contained open><sl-button slot="footer">Apply</sl-button></sl-drawer>`;
