import { ChangeDetectionStrategy, Component, ViewEncapsulation, computed, effect, inject, input, signal } from '@angular/core';
import { FormControl, FormGroup } from '@angular/forms';
import { bootstrapApplication } from '@angular/platform-browser';
import { RouterOutlet, provideRouter } from '@angular/router';
import { List } from './list';
import { API_URL, Cart, Prices, SalePrices } from './services';

@Component({
  selector: 'shop-total',
  encapsulation: ViewEncapsulation.ShadowDom,
  template: `<output>{{ label() }}</output>`,
})
export class Total {
  cart = inject(Cart);
  label = computed(() => `Total ${this.cart.total()}`);
  titles = effect(() => (document.title = `${this.cart.items().length} items`));
}

@Component({ selector: 'shop-panel', template: `<section><ng-content /></section>` })
export class Panel {
  tone = input('plain');
}

@Component({ selector: 'shop-account', template: `<p [innerHTML]="markup"></p>{{ password().length }}` })
export class Account {
  markup = '<b>Hello</b>';
  password = signal('planted-in-a-signal');
  passcode = new FormControl('planted-in-a-control');
  form = new FormGroup({ user: new FormControl('ada'), secret: new FormControl('planted-in-a-form') });
  history = Array.from({ length: 5000 }, (_, index) => ({ index, note: 'x'.repeat(200) }));
  loop: Record<string, unknown> = { big: 10n };
  broken = computed(() => {
    throw new Error('no value');
  });

  constructor() {
    this.loop['self'] = this.loop;
  }
}

@Component({
  selector: 'shop-app',
  changeDetection: ChangeDetectionStrategy.Eager,
  imports: [Account, Panel, RouterOutlet, Total],
  template: `<shop-total /><shop-panel><h1>Shop</h1><shop-account /></shop-panel><router-outlet />`,
})
export class App {}

bootstrapApplication(App, {
  providers: [
    provideRouter([{ path: '**', component: List, providers: [{ provide: 'region', useValue: 'eu' }] }]),
    { provide: API_URL, useValue: '/api' },
    { provide: Prices, useClass: SalePrices },
  ],
});
