//! Markup in, outline out. Agreement with Chrome itself is tested end to end.

use tabscope_aria::{Change, Display, Dom, Node, NodeId, Page, Pseudo, Tree, diff, quote};

/// Reads well-formed markup whose attribute values have `_` for a space. `<#shadow>` and `<#document>` open those.
fn parse(markup: &str) -> Dom<'_> {
    let mut dom = Dom::new();
    let mut open = vec![Dom::ROOT];
    for piece in markup.split('<').skip(1) {
        let (tag, text) = piece.split_once('>').unwrap();
        let parent = *open.last().unwrap();
        let mut words = tag.split(' ');
        match words.next().unwrap() {
            "/" => drop(open.pop()),
            "#shadow" => open.push(dom.add_shadow_root(parent)),
            "#document" => open.push(dom.add_document(parent)),
            name => {
                let attributes = words.map(|word| word.split_once('=').unwrap_or((word, "")));
                let element =
                    dom.add_element(parent, name, attributes.map(|(key, value)| (key, value.replace('_', " "))));
                open.extend((!matches!(name, "input" | "img" | "br")).then_some(element));
            }
        }
        if !text.is_empty() {
            dom.add_text(*open.last().unwrap(), text);
        }
    }
    dom
}

fn outline(dom: Dom) -> String {
    Tree::of(&Page::new(dom), Dom::ROOT).print(&str::to_owned)
}

#[track_caller]
fn check(markup: &str, expected: &[&str]) {
    assert_eq!(outline(parse(markup)).lines().collect::<Vec<_>>(), expected);
}

fn tagged(dom: &Dom, tag: &str) -> NodeId {
    dom.nodes().find(|&node| dom.tag(node) == tag).unwrap()
}

#[test]
fn a_label_names_its_control_and_is_not_repeated() {
    check("<label>City <input value=Kobe required></>", &[r#"textbox "City" [required] = "Kobe""#]);
    check("<label><input type=checkbox checked> I agree</>", &[r#"checkbox "I agree" [checked]"#]);
    check(
        "<label for=s>Size</><select id=s><option>S</><option selected>M</></>",
        &[r#"combobox "Size" = "M""#, r#"  option "S""#, r#"  option "M" [selected]"#],
    );
}

#[test]
fn names_come_from_the_first_source_that_has_one() {
    check(
        "<p id=a hidden>Far</><button aria-labelledby=a_gone aria-label=Near>x</>",
        &[r#"button "Far""#, r#"  text "x""#],
    );
    check("<a href=/><img alt=Home>page</>", &[r#"link "Home page""#]);
    check("<button>Sa<b>ve</><div>all</><i aria-hidden=true>!</></>", &[r#"button "Save all""#]);
    check("<input placeholder=Find><input type=submit>", &[r#"textbox "Find""#, r#"button "Submit""#]);
    check("<a href=/cart></>", &[r#"link "" = "/cart""#]);
}

#[test]
fn references_that_form_a_loop_end() {
    check("<button id=a aria-labelledby=b>A</><button id=b aria-labelledby=a>A</>", &[r#"button "A""#; 2]);
}

#[test]
fn a_password_is_in_no_value_and_no_name() {
    let printed = outline(parse(
        "<input id=p type=PASSWORD value=hunter2><button aria-labelledby=p>Go</>\
         <label><input type=checkbox>Use <input autocomplete=new-password value=hunter2></>",
    ));
    assert!(!printed.contains("hunter2") && printed.contains("[password] [filled]"), "{printed}");
}

#[test]
fn hidden_content_is_left_out() {
    check("<p hidden>a</><p aria-hidden=true>b</><p inert>c</><dialog>d</><script>e</>", &[]);
    check("<details><summary>More</>Secret</>", &[r#"button "More" [collapsed]"#]);
    let mut dom = parse("<div>a<p>b</></><nav>c</>");
    let [div, p, nav] = ["div", "p", "nav"].map(|tag| tagged(&dom, tag));
    dom.facts_mut(div).visible = Some(false);
    dom.facts_mut(p).visible = Some(true);
    dom.facts_mut(nav).display = Some(Display::None);
    assert_eq!(outline(dom), "text \"b\"\n");
}

#[test]
fn a_modal_dialog_hides_the_rest() {
    let mut dom = parse("<main><button>Behind</><dialog open><button>Close</></></>");
    let dialog = tagged(&dom, "dialog");
    dom.facts_mut(dialog).modal = true;
    assert_eq!(outline(dom), "dialog [modal]\n  button \"Close\"\n");
}

#[test]
fn shadow_trees_are_flattened_and_keep_their_ids() {
    check(
        "<p id=l hidden>Outer</><x-a><#shadow><p id=l hidden>Inner</><input aria-labelledby=l>\
         <button><slot name=n>Unused</> <slot name=m>Default</></></><b slot=n>Go</>Unslotted</>",
        &[r#"textbox "Inner""#, r#"button "Go Default""#],
    );
    check("<iframe title=Pay><#document><button>Charge</></></>", &[r#"iframe "Pay""#, r#"  button "Charge""#]);
}

#[test]
fn generated_content_joins_the_name() {
    let mut dom = parse("<button>b</>");
    let button = tagged(&dom, "button");
    dom.add_generated(button, Pseudo::After, "c");
    dom.add_generated(button, Pseudo::Before, "a");
    assert_eq!(outline(dom), "button \"abc\"\n");
}

#[test]
fn rows_and_list_items_take_one_line() {
    check(
        "<table><tr><td>Bolt</><td></><td>4</><td><button>Order</></></></>",
        &["table", r#"  row "Bolt | | 4""#, r#"    button "Order""#],
    );
    check("<ul><li>One</><li><a href=/>Two</></></>", &["list", r#"  listitem "One""#, r#"  link "Two""#]);
}

#[test]
fn page_text_cannot_pass_for_a_line() {
    assert_eq!(quote("a\"\n\x1b[0m\u{202e}"), r#""a\"\n\u001b[0m\u202e""#);
    let tree = Tree { nodes: vec![Node::new(0, "x\nError: y", "a\nb")] };
    assert_eq!(tree.print(&str::to_owned), "xErrory \"a b\"\n");
}

#[test]
fn a_very_deep_page_needs_no_stack() {
    let mut dom = Dom::new();
    let deepest = (0..20_000).fold(Dom::ROOT, |parent, _| dom.add_element(parent, "div", [("role", "button")]));
    dom.add_text(deepest, "Bottom");
    assert!(outline(dom).ends_with("button \"Bottom\"\n"));
}

#[test]
fn a_diff_has_only_what_changed() {
    let changes = diff(&["a", "Delete", "b", "Delete", "2"], &["new", "Delete", "a", "Delete", "b", "Delete", "3"]);
    assert_eq!(changes, [Change::Added(0), Change::Added(1), Change::Removed(4), Change::Added(6)]);
    assert!(!diff(&["a", "b"], &["b", "a"]).is_empty());
}

#[test]
fn any_markup_gives_a_well_formed_outline_without_passwords() {
    let pieces: Vec<_> = "</>,</>,</>,<div>t,<li>,<tr>,<td>c,<label>l,<label for=a>,<button id=a>,<a href=/>,<select>,\
        <option>o,<p aria-labelledby=a_b role=tab>,<input id=b type=password value=hunter2>,<p contenteditable>,<h1>h,\
        <p role=combobox>,<p hidden>,<x-y><#shadow>,<slot>,<iframe><#document>,<details>,<summary>s,<textarea>"
        .split(',')
        .collect();
    let mut seed = 7_u64;
    for _ in 0..500 {
        let mut markup = "<div>".repeat(40);
        for _ in 0..40 {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
            markup += pieces[(seed >> 33) as usize % pieces.len()];
        }
        let tree = Tree::of(&Page::new(parse(&markup)), Dom::ROOT);
        assert!(tree.nodes.windows(2).all(|pair| pair[1].depth <= pair[0].depth + 1), "{markup}");
        assert!(!tree.print(&str::to_owned).contains("hunter2"), "{markup}");
    }
}
