extends Node

signal hero_died
