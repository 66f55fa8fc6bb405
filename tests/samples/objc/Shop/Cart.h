typedef NS_ENUM(NSInteger, Discount) { DiscountHalf }; // @block type ::Discount

@interface Cart : NSObject
+ (instancetype)empty;
- (int)total;
@end
