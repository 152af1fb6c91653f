//! The form that carries an archive, laid out as the official SDKs lay it out.

use crate::text::digest;

pub struct Form {
    pub content_type: String,
    pub body: Vec<u8>,
}

impl Form {
    /// `fields` are text parts, which come before the archive.
    pub fn new(fields: &[(&str, &str)], file_field: &str, name: &str, archive: &[u8]) -> Self {
        // An archive cannot hold its own hash, so it cannot hold the boundary.
        let boundary = &digest::sha256(archive)[..32];
        let name = name.replace(|character: char| !character.is_ascii_alphanumeric(), "-");
        let mut head = String::new();
        for (field, value) in fields {
            head += &format!("--{boundary}\r\nContent-Disposition: form-data; name=\"{field}\"\r\n\r\n{value}\r\n");
        }
        head += &format!(
            "--{boundary}\r\n\
             Content-Disposition: form-data; name=\"{file_field}\"; filename=\"{name}.zip\"\r\n\
             Content-Type: application/zip\r\n\r\n"
        );
        let tail = format!("\r\n--{boundary}--\r\n");
        Self {
            content_type: format!("multipart/form-data; boundary={boundary}"),
            body: [head.as_bytes(), archive, tail.as_bytes()].concat(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_form_has_the_bytes_that_the_python_sdk_sends() {
        let form = Form::new(&[], "files[]", "demo-skill", b"PK");
        let boundary = form.content_type.strip_prefix("multipart/form-data; boundary=").unwrap();
        assert_eq!(
            String::from_utf8_lossy(&form.body).replace(boundary, "B"),
            "--B\r\nContent-Disposition: form-data; name=\"files[]\"; filename=\"demo-skill.zip\"\r\n\
             Content-Type: application/zip\r\n\r\nPK\r\n--B--\r\n"
        );
    }
}
