import { ChangeDetectionStrategy, Component, Directive, Input, inject, output } from '@angular/core';
import { ANALYTICS, Cart, Selection } from './services';

@Directive({ selector: '[hint]', host: { '[title]': 'hint' } })
export class Hint {
  @Input() hint = '';
}

@Component({
  selector: 'shop-price',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: '{{ amount }}',
})
export class Price {
  @Input() amount = 0;
}

@Component({
  selector: 'shop-row',
  changeDetection: ChangeDetectionStrategy.Eager,
  imports: [Hint, Price],
  template: `<shop-price [amount]="id" /><button hint="Add one" (click)="add($event)">Add {{ id }}</button>`,
})
export class Row {
  @Input({ alias: 'product' }) id = 0;
  added = output<number>();
  cart = inject(Cart);
  selection = inject(Selection);
  region = inject('region' as never);
  analytics = inject(ANALYTICS, { optional: true });

  add({ target }: Event) {
    // At once, so that a click is seen to work however late a busy machine renders.
    (target as Element).append('✓');
    this.cart.items.update((items) => [...items, this.id]);
  }
}

@Component({
  selector: 'shop-list',
  changeDetection: ChangeDetectionStrategy.Eager,
  imports: [Hint, Row],
  providers: [Selection],
  template: `@for (id of ids; track id) { <shop-row [id]="'row-' + id" [product]="id" hint="A product" /> }`,
})
export class List {
  ids = Array.from({ length: Number(new URLSearchParams(location.search).get('rows') ?? 200) }, (_, index) => index + 1);

  ngDoCheck() {
    for (const end = performance.now() + 30; performance.now() < end; );
  }
}
