//go:build unix

package main

func clear() {}
