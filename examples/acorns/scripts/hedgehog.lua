-- An enemy that chases the nut `quarry`, pricks it, and then rests.
local REACH = 1

local Hedgehog = { quarry = NO_NUT, speed = 2.2, rest = 1 }

function Hedgehog:update(cx: Context)
	self.rest -= cx.dt
	if self.rest > 0 then
		return
	end
	local offset = self.quarry:global_position() - cx:global_position()
	local direction = offset:with_y(0):normalize_or_zero()
	if offset:length() < REACH then
		self.quarry:send("pricked", direction)
		self.rest = 2
	elseif direction ~= vector.zero then
		cx:look_at(cx:global_position() + direction)
		cx:translate(direction * self.speed * cx.dt)
	end
end

return Hedgehog
