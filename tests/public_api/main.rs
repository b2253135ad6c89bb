//! A snapshot of what `fsm-runtime` exports with all features on, so that a break shows in review.

use std::collections::BTreeSet;
use std::path::Path;

use quote::{ToTokens, quote};
use syn::{Attribute, ImplItem, Item, TraitItem, Type, UseTree, Visibility};

/// The items of a module, and the modules inside it by name.
struct Module {
    items: Vec<Item>,
    inner: Vec<(String, Module)>,
}

fn read(file: &Path, folder: &Path) -> Module {
    let items = syn::parse_file(&std::fs::read_to_string(file).unwrap()).unwrap().items;
    let modules = items.iter().filter_map(|item| match item {
        Item::Mod(module) if module.content.is_none() && !is_hidden(&module.attrs) => Some(module),
        _ => None,
    });
    // The module of an ECS's version is nothing but the glue that it mounts.
    if let Some(glue) = modules.clone().find_map(|module| path_of(&module.attrs)) {
        let glue = file.with_file_name(glue);
        return read(&glue, glue.parent().unwrap());
    }
    let read_inner = |name: String| {
        let (flat, folder) = (folder.join(format!("{name}.rs")), folder.join(&name));
        let file = if flat.exists() { flat } else { folder.join("mod.rs") };
        (name, read(&file, &folder))
    };
    Module { inner: modules.map(|module| read_inner(module.ident.to_string())).collect(), items }
}

fn path_of(attrs: &[Attribute]) -> Option<String> {
    let value = &attrs.iter().find(|attr| attr.path().is_ident("path"))?.meta.require_name_value().unwrap().value;
    Some(syn::parse2::<syn::LitStr>(value.to_token_stream()).unwrap().value())
}

fn is_hidden(attrs: &[Attribute]) -> bool {
    attrs.iter().any(|attr| attr.to_token_stream().to_string().replace(' ', "") == "#[doc(hidden)]")
}

fn is_public(vis: &Visibility) -> bool {
    matches!(vis, Visibility::Public(_))
}

/// The name of an item that is defined as public.
fn public_name(item: &Item) -> Option<String> {
    let (vis, name) = match item {
        Item::Const(item) => (&item.vis, &item.ident),
        Item::Enum(item) => (&item.vis, &item.ident),
        Item::Fn(item) => (&item.vis, &item.sig.ident),
        Item::Struct(item) => (&item.vis, &item.ident),
        Item::Trait(item) => (&item.vis, &item.ident),
        Item::Type(item) => (&item.vis, &item.ident),
        _ => return None,
    };
    is_public(vis).then(|| name.to_string())
}

fn used_names(tree: &UseTree) -> Vec<String> {
    match tree {
        UseTree::Path(path) => used_names(&path.tree),
        UseTree::Group(group) => group.items.iter().flat_map(used_names).collect(),
        UseTree::Name(name) => vec![name.ident.to_string()],
        UseTree::Rename(_) | UseTree::Glob(_) => panic!("export each name as it is"),
    }
}

/// `item` without docs, bodies and private parts.
fn outline(mut item: Item) -> String {
    let keep_meaningful = |attrs: &mut Vec<Attribute>| {
        attrs.retain(|attr| {
            ["derive", "non_exhaustive", "cfg", "cfg_attr"].iter().any(|name| attr.path().is_ident(name))
        });
    };
    let empty: syn::Block = syn::parse_quote!({});
    match &mut item {
        Item::Fn(item) => {
            keep_meaningful(&mut item.attrs);
            *item.block = empty;
        }
        Item::Struct(item) => {
            keep_meaningful(&mut item.attrs);
            for field in &mut item.fields {
                field.attrs.clear();
                if !is_public(&field.vis) {
                    (field.vis, field.ty) = (Visibility::Inherited, syn::parse_quote!(Private));
                }
            }
        }
        Item::Enum(item) => {
            keep_meaningful(&mut item.attrs);
            item.variants.iter_mut().for_each(|variant| variant.attrs.clear());
        }
        Item::Trait(item) => {
            keep_meaningful(&mut item.attrs);
            item.items.retain(|member| !matches!(member, TraitItem::Fn(method) if is_hidden(&method.attrs)));
            for member in &mut item.items {
                match member {
                    TraitItem::Fn(method) => {
                        (method.attrs, method.default) = (Vec::new(), method.default.as_ref().map(|_| empty.clone()))
                    }
                    TraitItem::Const(constant) => constant.attrs.clear(),
                    TraitItem::Type(ty) => ty.attrs.clear(),
                    _ => {}
                }
            }
        }
        Item::Impl(item) => {
            keep_meaningful(&mut item.attrs);
            item.items.retain_mut(|member| {
                let ImplItem::Fn(method) = member else {
                    return matches!(member, ImplItem::Const(c) if is_public(&c.vis));
                };
                (method.attrs, method.block) = (Vec::new(), empty.clone());
                is_public(&method.vis)
            });
        }
        _ => {}
    }
    prettyplease::unparse(&syn::parse2(quote!(#item)).unwrap())
}

/// The module at the top of the crate that a `use crate::..` takes from.
fn source_of(tree: &UseTree) -> Option<&syn::Ident> {
    let UseTree::Path(root) = tree else { return None };
    let UseTree::Path(module) = &*root.tree else { return None };
    (root.ident == "crate").then_some(&module.ident)
}

impl Module {
    /// The modules directly inside it that are public, or those that are not.
    fn modules(&self, public: bool) -> impl Iterator<Item = &(String, Module)> {
        self.inner.iter().filter(move |(name, _)| {
            self.items.iter().any(|item| matches!(item, Item::Mod(m) if m.ident == name && is_public(&m.vis) == public))
        })
    }

    /// Its own items and those of its private modules, at any depth.
    fn reachable(&self) -> Vec<&Item> {
        self.items.iter().chain(self.modules(false).flat_map(|(_, module)| module.reachable())).collect()
    }

    /// The private modules of `root` from which it exports something.
    fn sources<'a>(&self, root: &'a Module) -> impl Iterator<Item = &'a Module> {
        let exports_from = |name: &str| {
            self.items.iter().any(|item| {
                matches!(item, Item::Use(u) if is_public(&u.vis) && source_of(&u.tree).is_some_and(|from| from == name))
            })
        };
        root.modules(false).filter(move |(name, _)| exports_from(name)).map(|(_, module)| module)
    }

    fn describe(&self, root: &Module, path: &str, text: &mut String) {
        let mut names: BTreeSet<String> = self.items.iter().filter_map(public_name).collect();
        *text += &format!("// {path}\n");
        for item in &self.items {
            match item {
                Item::Use(export) if is_public(&export.vis) => names.extend(used_names(&export.tree)),
                Item::Macro(item) if item.attrs.iter().any(|attr| attr.path().is_ident("macro_export")) => {
                    names.extend(item.ident.iter().map(|name| format!("{name}!")));
                }
                _ => {}
            }
        }
        let mut modules: Vec<_> = self.modules(true).collect();
        let in_private_modules = self.modules(false).flat_map(|(_, module)| module.modules(true));
        modules.extend(in_private_modules.filter(|(name, _)| names.remove(name)));
        modules.sort_by_key(|(name, _)| name);
        *text += &format!("// exports {}\n", names.iter().cloned().collect::<Vec<_>>().join(", "));
        for item in self.reachable().into_iter().chain(self.sources(root).flat_map(Module::reachable)) {
            let subject = match item {
                Item::Impl(block) => match &*block.self_ty {
                    Type::Path(ty) => ty.path.segments.last().map(|last| last.ident.to_string()),
                    _ => None,
                },
                _ => public_name(item),
            };
            if subject.is_some_and(|name| names.contains(&name)) {
                *text += &outline(item.clone());
            }
        }
        for (name, module) in modules {
            module.describe(root, &format!("{path}::{name}"), text);
        }
    }
}

#[test]
fn public_api() {
    let (source, mut text) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("fsm-runtime/src"), String::new());
    let root = read(&source.join("lib.rs"), &source);
    root.describe(&root, "fsm_runtime", &mut text);
    insta::assert_snapshot!(text);
}
