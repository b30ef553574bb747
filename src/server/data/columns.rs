//! The types of the values in the tables, and how they are stored.

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use rusqlite::{Connection, Params, Result, Row};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Milliseconds since 1970 in UTC.
pub type Moment = i64;

macro_rules! row_ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub i64);

        impl ToSql for $name {
            fn to_sql(&self, place: Assign) -> Result<()> {
                self.0.to_sql(place)
            }
        }

        impl FromSql for $name {
            fn column_result(value: ValueRef) -> FromSqlResult<Self> {
                value.as_i64().map(Self)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }

        impl std::str::FromStr for $name {
            type Err = std::num::ParseIntError;

            fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
                text.parse().map(Self)
            }
        }
    )*};
}

row_ids!(
    AccountId,
    ClarificationId,
    JudgingId,
    RejudgeId,
    SubmissionId
);

/// A value that is stored as JSON.
pub struct Json<T>(pub T);

/// A value that is stored as the word that serde gives it, such as a verdict's code.
pub struct Word<T>(pub T);

fn unstorable(error: serde_json::Error) -> rusqlite::Error {
    rusqlite::Error::ToSqlConversionFailure(error.into())
}

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, place: Assign) -> Result<()> {
        serde_json::to_string(&self.0)
            .map_err(unstorable)?
            .to_sql(place)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        let read = serde_json::from_slice(value.as_bytes()?);
        read.map(Self).map_err(FromSqlError::other)
    }
}

impl<T: Serialize> ToSql for Word<T> {
    fn to_sql(&self, place: Assign) -> Result<()> {
        let word = serde_json::to_value(&self.0).and_then(String::deserialize);
        word.map_err(unstorable)?.to_sql(place)
    }
}

impl<T: DeserializeOwned> FromSql for Word<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        let read = T::deserialize(Value::from(value.as_str()?));
        read.map(Self).map_err(FromSqlError::other)
    }
}

/// Every row of a query.
pub fn rows<T>(
    db: &Connection,
    query: &str,
    values: impl Params,
    read: impl FnMut(&Row) -> Result<T>,
) -> Result<Vec<T>> {
    db.prepare_cached(query)?.query_map(values, read)?.collect()
}

/// The only value of a query that always has one row.
pub fn value<T: FromSql>(db: &Connection, query: &str, values: impl Params) -> Result<T> {
    db.prepare_cached(query)?
        .query_row(values, |row| row.get(0))
}

/// Runs a statement that changes rows, and gives the id of the last row added.
pub fn run(db: &Connection, statement: &str, values: impl Params) -> Result<i64> {
    db.prepare_cached(statement)?.execute(values)?;
    Ok(db.last_insert_rowid())
}
