package workload

import (
	_ "embed"
	"encoding/json"

	"github.com/goccy/go-yaml"
)

//go:embed jsonschema.yaml
var schemaSource []byte

// JSONSchema is jsonschema.yaml as JSON.
func JSONSchema() json.RawMessage {
	var schema map[string]any
	_ = yaml.Unmarshal(schemaSource, &schema) // it is embedded, and tests read it
	delete(schema, "x-parts")
	encoded, _ := json.Marshal(schema) // what YAML gave has a JSON form
	return encoded
}
