package main

func clear() {}
