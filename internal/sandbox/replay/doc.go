// Package replay holds the sandbox to recordings of real GCP traffic. It has only tests.
package replay
