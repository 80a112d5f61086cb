extends RefCounted
const CURVE := preload("late.tres")
