package store

// FixSetting gives a setting its value if it has none, and returns the value it then has.
func (tx *Tx) FixSetting(name, value string) (string, error) {
	if err := tx.exec(`INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING`, name, value); err != nil {
		return "", err
	}
	return tx.Setting(name)
}

// Setting returns a setting's value, or "" if it has none.
func (tx *Tx) Setting(name string) (string, error) {
	return one(tx, column[string], `SELECT COALESCE(MAX(value), '') FROM settings WHERE name = $1`, name)
}

// PutSetting replaces a setting's value.
func (tx *Tx) PutSetting(name, value string) error {
	return tx.exec(`INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value`, name, value)
}
