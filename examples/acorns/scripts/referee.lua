-- Sets a round up, and keeps its score and its clock.
local ring = require("./ring")

local Referee = { acorns = 10, hedgehogs = 3, seconds = 30, penalty = 3, found = 0, is_over = false }

function Referee:ready(cx: Context)
	cx:find("Hud/Clock"):set("max", self.seconds)
	for at = 1, self.acorns do
		local position = ring.point(at, self.acorns, cx.random:range(3, 9)):with_y(0.5)
		cx:spawn({ prefab = "./scenes/acorn.nut", position = position, referee = cx:me() }, cx:me())
	end
	for at = 1, self.hedgehogs do
		local position = ring.point(at - 0.5, self.hedgehogs, 9)
		local quarry = cx:find("Squirrel")
		cx:spawn({ prefab = "./scenes/hedgehog.nut", position = position, quarry = quarry }, cx:me())
	end
end

function Referee:update(cx: Context)
	self.seconds = math.max(self.seconds - cx.dt, 0)
	cx:find("Hud/Clock"):set("value", self.seconds)
	cx:find("Hud/Score"):set("text", `Acorns: {self.found} of {self.acorns}`)
	if self.seconds == 0 then
		self:finish(cx, "Winter has come", "./sounds/ouch.wav")
	end
end

function Referee:on_found(cx: Context)
	self.found += 1
	cx:play_sound("./sounds/found.wav", { pitch = 1 + self.found / self.acorns })
	if self.found == self.acorns then
		cx:find("Hud/Score"):set("text", "Acorns: all of them")
		self:finish(cx, `Stocked up, with {math.ceil(self.seconds)} s to spare`, "./sounds/won.wav")
	end
end

function Referee:on_pricked(cx: Context)
	self.seconds -= self.penalty
end

function Referee:finish(cx: Context, message: string, sound: string)
	if not self.is_over then
		self.is_over = true
		cx:play_sound(sound, { bus = "interface" })
		cx:find("Menu"):send("over", message)
	end
end

return Referee
