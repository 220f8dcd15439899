import { Injectable, InjectionToken, computed, inject, signal } from '@angular/core';
import { BehaviorSubject } from 'rxjs';

export const API_URL = new InjectionToken<string>('API_URL');
export const ANALYTICS = new InjectionToken<object>('ANALYTICS');

@Injectable()
export class Prices {
  of(id: number) {
    return id;
  }
}

@Injectable()
export class SalePrices extends Prices {
  url = inject(API_URL);
}

@Injectable({ providedIn: 'root' })
export class Cart {
  prices = inject(Prices);
  items = signal<number[]>([]);
  total = computed(() => this.items().reduce((sum, id) => sum + this.prices.of(id), 0));
  currency$ = new BehaviorSubject('EUR');
}

@Injectable()
export class Selection {}
