//! The keys of `skillcheck.toml`, read from its schema, so that each is described in one place.

use serde::Serialize;
use serde_json::Value;

#[derive(Serialize)]
pub struct ConfigKey {
    /// With the tables that it is in, such as `limits.body-lines`.
    pub name: String,
    pub summary: String,
    pub r#type: String,
    /// The values that it or its items may have. Empty if there is no fixed set.
    pub values: Vec<String>,
    /// `None` if the default is empty, or if the summary gives it.
    pub default: Option<Value>,
    /// The keys inside it, if it is a table.
    pub keys: Vec<String>,
}

/// Each table is followed by its keys.
pub fn keys() -> Vec<ConfigKey> {
    let schema = super::json_schema().to_value();
    let mut keys = Vec::new();
    add_keys(&schema, &schema, "", &mut keys);
    keys
}

fn add_keys(schema: &Value, table: &Value, prefix: &str, keys: &mut Vec<ConfigKey>) {
    for (name, property) in properties(table) {
        let (name, definition) = (format!("{prefix}{name}"), resolve(schema, property));
        let inner = ["items", "additionalProperties"].iter().map(|key| &definition[key]).find(|it| it.is_object());
        let item = inner.map_or(definition, |inner| resolve(schema, inner));
        let summary = property["description"].as_str().or(definition["description"].as_str());
        let default = property.get("default").filter(|it| it.is_boolean() || it.is_string() || it.is_number());
        keys.push(ConfigKey {
            name: name.clone(),
            summary: crate::text::words::one_line(summary.unwrap_or_default()),
            r#type: type_name(definition, item).to_owned(),
            values: values(item),
            default: default.cloned(),
            keys: properties(item).map(|(name, _)| name.clone()).collect(),
        });
        add_keys(schema, item, &format!("{name}."), keys);
    }
}

fn properties(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table["properties"].as_object().into_iter().flatten()
}

fn resolve<'a>(schema: &'a Value, value: &'a Value) -> &'a Value {
    // An optional value is `anyOf` its type and `null`.
    let value = value["anyOf"].get(0).unwrap_or(value);
    value["$ref"].as_str().and_then(|target| schema.pointer(target.trim_start_matches('#'))).unwrap_or(value)
}

fn type_name(definition: &Value, item: &Value) -> &'static str {
    // An optional value has two types, of which the second is `null`.
    match definition["type"].as_str().or(definition["type"][0].as_str()) {
        Some("array") if item["type"] == "object" => "list of tables",
        Some("array") => "list of text",
        Some("object") => "table",
        Some("boolean") => "true or false",
        Some("integer") => "whole number",
        _ => "text",
    }
}

fn values(item: &Value) -> Vec<String> {
    let listed = item["enum"].as_array().into_iter().flatten();
    let described = item["oneOf"].as_array().into_iter().flatten().map(|choice| &choice["const"]);
    listed.chain(described).filter_map(Value::as_str).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_key_has_a_summary() {
        let missing: Vec<_> =
            super::keys().into_iter().filter(|key| key.summary.is_empty()).map(|key| key.name).collect();
        assert_eq!(missing, [""; 0]);
    }
}
