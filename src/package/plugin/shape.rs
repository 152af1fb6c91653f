//! Compares JSON with the shape that a host requires, and says where it differs.

use serde_json::Value;

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Any,
    Boolean,
    /// A string that passes the test. With what it is called, and an example.
    Text(fn(&str) -> bool, &'static str, &'static str),
    Number(fn(f64) -> bool, &'static str),
    OneOf(&'static [&'static str]),
    List(&'static Shape),
    /// An object with keys that the author chooses.
    Map(&'static Shape, &'static Shape),
    /// Other keys are allowed, unless it is closed.
    Object {
        fields: &'static [Field],
        is_closed: bool,
    },
    /// An object whose `type` says which other fields it has. With the type that it has by default.
    Typed(&'static [(&'static str, Shape)], Option<&'static str>),
    /// The first that is of the value's JSON type.
    Either(&'static [Shape]),
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub key: &'static str,
    pub shape: Shape,
    pub is_required: bool,
}

pub const fn required(key: &'static str, shape: Shape) -> Field {
    Field { key, shape, is_required: true }
}

pub const fn optional(key: &'static str, shape: Shape) -> Field {
    Field { key, shape, is_required: false }
}

pub const fn object(fields: &'static [Field]) -> Shape {
    Shape::Object { fields, is_closed: false }
}

/// One place where a value differs from its shape.
#[derive(Clone, Debug)]
pub struct Mismatch {
    /// The keys that lead there, and the indices as text.
    pub path: Vec<String>,
    pub problem: ShapeProblem,
    /// What belongs there. For a key that is not allowed, the shape of the keys or of the object.
    pub expected: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeProblem {
    Missing,
    Wrong,
    Key,
}

impl Mismatch {
    pub fn below(mut self, keys: &[&str]) -> Self {
        self.path.splice(..0, keys.iter().map(|key| (*key).to_owned()));
        self
    }

    /// As in `hooks.Stop[0].matcher`.
    pub fn place(&self) -> String {
        let step = |key: &String| if key.parse::<usize>().is_ok() { format!("[{key}]") } else { format!(".{key}") };
        let place: String = self.path.iter().map(step).collect();
        place.strip_prefix('.').unwrap_or(&place).to_owned()
    }
}

impl Shape {
    /// The first mismatch in each field or item of `value`.
    pub fn mismatches(&self, value: &Value) -> Vec<Mismatch> {
        let at = |path: &[&str], problem, expected: &Self| {
            Mismatch { path: Vec::new(), problem, expected: *expected }.below(path)
        };
        let inside = |key: &str, shape: &Self, value: &Value| shape.mismatch(value).map(|found| found.below(&[key]));
        match (self, value) {
            (Self::Any, _) | (Self::Boolean, Value::Bool(_)) => Vec::new(),
            (Self::Text(test, ..), Value::String(text)) if test(text) => Vec::new(),
            (Self::Number(test, _), Value::Number(number)) if number.as_f64().is_some_and(test) => Vec::new(),
            (Self::OneOf(words), Value::String(text)) if words.contains(&text.as_str()) => Vec::new(),
            (Self::List(shape), Value::Array(items)) => {
                items.iter().enumerate().filter_map(|(index, item)| inside(&index.to_string(), shape, item)).collect()
            }
            (Self::Map(keys, shape), Value::Object(entries)) => {
                let check = |(key, value): (&String, &Value)| match keys.mismatch(&key.as_str().into()) {
                    Some(_) => Some(at(&[key], ShapeProblem::Key, keys)),
                    None => inside(key, shape, value),
                };
                entries.iter().filter_map(check).collect()
            }
            (Self::Object { fields, is_closed }, Value::Object(entries)) => {
                let known = fields.iter().filter_map(|field| match entries.get(field.key) {
                    Some(value) => inside(field.key, &field.shape, value),
                    None => field.is_required.then(|| at(&[field.key], ShapeProblem::Missing, &field.shape)),
                });
                let others = entries.keys().filter(|key| *is_closed && fields.iter().all(|field| field.key != *key));
                known.chain(others.map(|key| at(&[key], ShapeProblem::Key, self))).collect()
            }
            (Self::Typed(types, default), Value::Object(entries)) => {
                // An address shows that the default, a program, is not meant.
                let default = default.filter(|_| entries.contains_key("command") || !entries.contains_key("url"));
                let written = entries.get("type").map_or(default, Value::as_str);
                match types.iter().find(|(name, _)| Some(*name) == written) {
                    Some((_, shape)) => shape.mismatches(value),
                    None if entries.contains_key("type") => vec![at(&["type"], ShapeProblem::Wrong, self)],
                    None => vec![at(&["type"], ShapeProblem::Missing, self)],
                }
            }
            (Self::Either(shapes), _) if let Some(shape) = shapes.iter().find(|it| it.is_type_of(value)) => {
                shape.mismatches(value)
            }
            _ => vec![at(&[], ShapeProblem::Wrong, self)],
        }
    }

    pub fn mismatch(&self, value: &Value) -> Option<Mismatch> {
        self.mismatches(value).into_iter().next()
    }

    fn is_type_of(&self, value: &Value) -> bool {
        match self {
            Self::Any => true,
            Self::Boolean => value.is_boolean(),
            Self::Text(..) | Self::OneOf(_) => value.is_string(),
            Self::Number(..) => value.is_number(),
            Self::List(_) => value.is_array(),
            Self::Map(..) | Self::Object { .. } | Self::Typed(..) => value.is_object(),
            Self::Either(shapes) => shapes.iter().any(|shape| shape.is_type_of(value)),
        }
    }

    pub fn noun(&self) -> String {
        let one_of = |words: Vec<&str>| format!("one of `{}`", words.join("`, `"));
        match self {
            Self::Any => "a value".to_owned(),
            Self::Boolean => "`true` or `false`".to_owned(),
            Self::Text(_, noun, _) | Self::Number(_, noun) => (*noun).to_owned(),
            Self::OneOf(words) => one_of(words.to_vec()),
            Self::List(Self::Text(_, "a string", _)) => "a list of strings".to_owned(),
            Self::List(_) => "a list".to_owned(),
            Self::Object { fields, .. } if let Some(first) = fields.iter().find(|field| field.is_required) => {
                format!("an object with a `{}`", first.key)
            }
            Self::Map(..) | Self::Object { .. } | Self::Typed(..) => "an object".to_owned(),
            Self::Either(shapes) => shapes.iter().map(Self::noun).collect::<Vec<_>>().join(" or "),
        }
    }

    /// The shortest JSON that fits.
    pub fn example(&self) -> String {
        match self {
            Self::Any => "...".to_owned(),
            Self::Boolean => "true".to_owned(),
            Self::Text(.., example) => format!("\"{example}\""),
            Self::Number(..) => "30".to_owned(),
            Self::OneOf(words) => format!("\"{}\"", words[0]),
            Self::List(item) => format!("[{}]", item.example()),
            Self::Map(key, value) => format!("{{{}: {}}}", key.example(), value.example()),
            Self::Object { fields, .. } => {
                let needed = fields.iter().filter(|field| field.is_required);
                let needed: Vec<_> =
                    needed.map(|field| format!("\"{}\": {}", field.key, field.shape.example())).collect();
                format!("{{{}}}", needed.join(", "))
            }
            Self::Typed(types, _) => {
                types[0].1.example().replacen('{', &format!("{{\"type\": \"{}\", ", types[0].0), 1)
            }
            Self::Either(shapes) => shapes[0].example(),
        }
    }
}
