{
  "type": "Creep", "name": "Beetle", "mesh": "Resources/beetle.obj", "frost": "Resources/chilled.mat",
  "speed": 2.8, "bounty": 20, "appetite": 10
}
