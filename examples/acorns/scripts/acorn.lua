-- A pickup that tells the referee when the squirrel touches it.
local Acorn = { referee = NO_NUT }

function Acorn:collision_start(cx: Context, hit: Collision)
	if hit.other:is("squirrel.lua") then
		self.referee:send("found")
		cx:destroy()
	end
end

return Acorn
