// Package properties checks, on random valid hardware, the laws that hold on any machine.
package properties
