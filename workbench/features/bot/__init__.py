"""Teaches the supplied bot a Godot game. The bot itself is in the add-on, and plays by the lesson made here.

1. `controls` tries each input, and works out how the player moves and aims.
2. `opinions` touches everything, and notes what harms, what can be taken and what can be shot.
3. `tactics` improves the weights of all that by playing.
4. `exams` measures each skill against doing nothing and pressing at random.
"""

COMMANDS = {"train-bot": "Have the supplied bot learn a Godot game."}
