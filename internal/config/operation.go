package config

// OperationSettings configures how the server is run.
type OperationSettings struct{}
