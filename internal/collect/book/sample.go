package book

import (
	"go.yaml.in/yaml/v3"

	"github.com/settleline/settleline/fixtures"
)

// Sample returns the accounts of the sample book.
func Sample() ([]Record, error) {
	source, err := fixtures.FS.ReadFile("book.yaml")
	if err != nil {
		return nil, err
	}
	var records []Record
	err = yaml.Unmarshal(source, &records)
	return records, err
}
