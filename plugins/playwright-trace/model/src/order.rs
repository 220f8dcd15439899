//! Sorting by a number.

/// A stable sort. Each use of the standard library's adds 5 KB of code to a pack, so all share this one.
pub fn sort_by_number<T>(items: &mut Vec<T>, number: impl Fn(&T) -> f64) {
    let numbers: Vec<_> = items.iter().map(number).collect();
    if numbers.is_sorted() {
        return;
    }
    let order = ascending(&numbers);
    let mut unplaced: Vec<_> = items.drain(..).map(Some).collect();
    items.extend(order.into_iter().filter_map(|index| unplaced[index].take()));
}

fn ascending(numbers: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..numbers.len()).collect();
    order.sort_by(|one, other| numbers[*one].total_cmp(&numbers[*other]));
    order
}
