package lower

// Class is a kind of machine operation with its own unit and latency.
type Class uint8

// The classes.
const (
	Integer  Class = iota // add, logic, shift, compare, select, move
	Multiply              // 32-bit integer multiply
	Float
	Double
	Special // reciprocal, root, exponent, logarithm, sine
	Convert
	Branch
	Scalar // work that all lanes share, on a machine with a scalar unit
	Memory
	NumClasses
)

// A Sequence is the machine operations that stand for one costly function.
type Sequence struct {
	Integer  int `json:"integer,omitempty"`
	Multiply int `json:"multiply,omitempty"`
	Float    int `json:"float,omitempty"`
	Double   int `json:"double,omitempty"`
	Special  int `json:"special,omitempty"`
	Convert  int `json:"convert,omitempty"`
}
