//! Where the server is and how to log in. Secrets go no further than this file.

use std::path::PathBuf;
use std::{env, fmt};

use async_nats::{ConnectOptions, ServerAddr};
use percent_encoding::percent_decode_str;

#[derive(Clone)]
pub struct Address {
    /// Without credentials.
    servers: Vec<ServerAddr>,
    login: Option<Login>,
}

#[derive(Clone)]
enum Login {
    Password(String, String),
    Token(String),
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn file(name: &str) -> Option<PathBuf> {
    variable(name).map(PathBuf::from)
}

impl Address {
    /// Reads `nats://[USER:PASSWORD@|TOKEN@]HOST:PORT`, or several with commas between. Errors never quote it.
    pub fn parse(urls: &str) -> Result<Self, String> {
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let malformed = |_| "--cluster needs a URL like nats://HOST:4222 or tls://HOST:4222; in a password, write , as %2C";
        let mut address = Self {
            servers: Vec::new(),
            login: login_from_environment(),
        };
        let parts: Vec<&str> = urls.split(',').collect();
        // Else the half of a password before its comma would pass for a host, and be shown.
        if parts.len() > 1 && parts.iter().any(|url| !url.contains("://")) {
            return Err(malformed(()).into());
        }
        for url in parts {
            let (scheme, rest) = url.trim().split_once("://").unwrap_or(("nats", url));
            let (secret, host) = rest.rsplit_once('@').unwrap_or(("", rest));
            address.login = match secret.split_once(':') {
                Some((user, password)) => Some(Login::Password(decoded(user), decoded(password))),
                None if secret.is_empty() => address.login,
                None => Some(Login::Token(decoded(secret))),
            };
            let server = format!("{scheme}://{host}").parse().map_err(drop);
            address.servers.push(server.map_err(malformed)?);
        }
        Ok(address)
    }

    /// The files that hold secrets, which no run may see.
    pub fn secret_files() -> Vec<PathBuf> {
        ["NATS_CREDS", "NATS_NKEY", "NATS_KEY"]
            .into_iter()
            .filter_map(file)
            .collect()
    }

    pub(super) fn servers(&self) -> &[ServerAddr] {
        &self.servers
    }

    pub(super) fn options(&self) -> Result<ConnectOptions, String> {
        let mut options = match self.login.clone() {
            Some(Login::Password(user, password)) => {
                ConnectOptions::with_user_and_password(user, password)
            }
            Some(Login::Token(token)) => ConnectOptions::with_token(token),
            None => ConnectOptions::new(),
        };
        if let Some(credentials) = read("NATS_CREDS")? {
            let unusable = |_| "NATS_CREDS names a file that holds no user JWT and seed";
            options = options.credentials(&credentials).map_err(unusable)?;
        }
        if let Some(seed) = read("NATS_NKEY")? {
            options = options.nkey(seed.trim().to_owned());
        }
        if let Some(authority) = file("NATS_CA") {
            options = options.add_root_certificates(authority).require_tls(true);
        }
        match (file("NATS_CERT"), file("NATS_KEY")) {
            (Some(certificate), Some(key)) => Ok(options
                .add_client_certificate(certificate, key)
                .require_tls(true)),
            (None, None) => Ok(options),
            _ => Err("NATS_CERT and NATS_KEY go together; set both".into()),
        }
    }
}

/// The variable's value is not shown: it may be the secret itself, put there by mistake.
fn read(name: &str) -> Result<Option<String>, String> {
    let text = file(name).map(std::fs::read_to_string).transpose();
    text.map_err(|error| format!("{name} must name a readable file: {error}"))
}

fn login_from_environment() -> Option<Login> {
    let password = variable("NATS_USER").zip(variable("NATS_PASSWORD"));
    let password = password.map(|(user, password)| Login::Password(user, password));
    password.or(variable("NATS_TOKEN").map(Login::Token))
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shown = |server: &ServerAddr| {
            format!("{}://{}:{}", server.scheme(), server.host(), server.port())
        };
        f.write_str(&Vec::from_iter(self.servers.iter().map(shown)).join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_read_and_never_shown() {
        let address = Address::parse("nats://ann:p%2Cs@s/w@127.0.0.1:4000").unwrap();
        assert!(
            matches!(&address.login, Some(Login::Password(user, word)) if user == "ann" && word == "p,s@s/w")
        );
        assert_eq!(address.to_string(), "nats://127.0.0.1:4000");
        assert_eq!(
            Address::parse("token@localhost").unwrap().to_string(),
            "nats://localhost:4222"
        );
        for malformed in ["http://ann:hunter@localhost", "nats://hunter,2@localhost"] {
            assert!(!Address::parse(malformed).err().unwrap().contains("hunter"));
        }
    }
}
