//! People who have signed in.

use sqlx::{query, query_as};

use super::{Result, Store, now};
use crate::secret;

/// How long a sign-in lasts.
pub const SESSION_SECONDS: i64 = 30 * 86_400;

row! {
    /// A GitHub user.
    pub struct Account {
        pub id: i64,
        pub login: String,
    }
}

impl Store {
    /// Starts a session for the GitHub user with this id, and returns its secret.
    pub async fn sign_in(&self, id: i64, login: &str) -> Result<String> {
        let (session, mut change) = (secret::fresh(), self.change().await?);
        query("INSERT INTO accounts VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET login = $2")
            .bind(id)
            .bind(login)
            .execute(&mut *change)
            .await?;
        query("DELETE FROM sessions WHERE expires < $1").bind(now()).execute(&mut *change).await?;
        query("INSERT INTO sessions VALUES ($1, $2, $3)")
            .bind(secret::hash(&session))
            .bind(id)
            .bind(now() + SESSION_SECONDS)
            .execute(&mut *change)
            .await?;
        change.commit().await?;
        Ok(session)
    }

    pub(crate) async fn signed_in(&self, session: &str) -> Result<Option<Account>> {
        let sql = "SELECT id, login FROM sessions JOIN accounts ON id = account \
                   WHERE hash = $1 AND expires > $2";
        let account = query_as(sql).bind(secret::hash(session)).bind(now());
        Ok(account.fetch_optional(&self.readers).await?)
    }

    pub(crate) async fn sign_out(&self, session: &str) -> Result<()> {
        let delete = query("DELETE FROM sessions WHERE hash = $1").bind(secret::hash(session));
        Ok(delete.execute(&self.writers).await.map(drop)?)
    }
}
