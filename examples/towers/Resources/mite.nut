{
  "type": "Creep", "name": "Mite", "mesh": "Resources/mite.obj", "frost": "Resources/chilled.mat",
  "speed": 4, "bounty": 1, "appetite": 1
}
