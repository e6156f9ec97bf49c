// Package validation holds the tests that compare clsim with PoCL and with arithmetic.
package validation
