package console

// Patterns returns every route of the pages, and of the API.
func (c *Console) Patterns() (pages, api []string) { return c.pages.patterns, c.apiMux.patterns }
